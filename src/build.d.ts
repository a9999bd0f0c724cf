// What scripts/build.mjs provides.
declare const PACKAGE_VERSION: string;

declare module 'harness:templates' {
  export const templates: Record<string, () => TemplateSpecification>;
}
