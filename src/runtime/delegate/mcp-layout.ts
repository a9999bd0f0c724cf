import { HARNESS_DIR } from '../../base/layout.ts';

export const MCP_FILE = `${HARNESS_DIR}/mcp.cjs`;
export const MCP_SERVER = 'harness';
