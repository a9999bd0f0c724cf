import { folderOf } from './paths.ts';
import type { Tree } from './tree.ts';

const MAX_DEPTH = 6;
const MAX_FOLDERS = 2500;

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const NOT_SOURCE = new RegExp(
  `^${oneOf(`\\..* __.*__ node_modules bower_components site-packages venv dist dist-.* build out target bin obj
    coverage tmp temp release vendors? vendored third[-_]?party 3rd[-_]?party externals? deps pods wwwroot`)}$`,
  'i',
);
const BESIDE_THE_PRODUCT = new RegExp(
  `^_?${oneOf(`examples? samples? demos? playgrounds? sandbox(?:es)? templates .*\\{\\{.* mocks? starters? boilerplates? cookbook tutorials?
    scaffolds? packaging docs? docs[-_].* .*[-_]docs documentation storybook scripts bench(?:es|marks?)? perf fuzz
    specs? testing test[-_]?(?:data|apps?|projects?|cases|packages) integration cypress
    (?:.*[-_.])?(?:fixtures?|tests?|e2e)`)}$`,
  'i',
);
/** No line of a profile can hold a name with a control character. */
const UNWRITABLE = /\p{Cc}/u;
/** Under `src`, a site is the product. */
const SITE = /(?<!\bsrc)(?:^|\/)(?:www|site|website|landing|homepage)(?:$|\/)/i;
const DEMO = /(?:^|[-_./])(?:examples?|samples?|demos?|playground|sandbox|benchmarks?|template)(?:$|[-_./])/i;
const PACKAGE_MANIFEST = /^(?:package\.json|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|pom\.xml|.*\.[cf]sproj)$/;
const HOLDS_PACKAGES = /^(?:apps|packages|crates|services|libs|modules)$/;
/** Inside a package, only folders with such names are searched. The rest is its source. */
const MAY_HOLD_MANIFEST =
  /^(?:src|source|app|api|ui|public|static|assets|config|requirements|articles)$|manifest|client|front|server|backend|web|tauri|electron|desktop|extension|chrome/i;

/** Whether the folder lies in examples, fixtures, tests, docs, vendored code or build output. */
export function isBesideTheProduct(dir: string): boolean {
  return (
    dir !== '.' &&
    dir.split('/').some((name) => NOT_SOURCE.test(name) || UNWRITABLE.test(name) || BESIDE_THE_PRODUCT.test(name))
  );
}

/** The files in the folders where a manifest of the project's own may lie, the shallowest first. */
export function surveyedFiles(tree: Tree): string[] {
  return tree.once('survey', () => {
    const found: string[] = [];
    const queue = [{ dir: '.', depth: 0, inPackage: false }];
    for (const { dir, depth, ...above } of queue) {
      const { files, folders } = tree.list(dir);
      if (files.includes('pyvenv.cfg')) continue;
      const prefix = dir === '.' ? '' : `${dir}/`;
      for (const name of files) found.push(prefix + name);

      const isPackage = depth > 0 && files.some((name) => PACKAGE_MANIFEST.test(name));
      const inPackage =
        (above.inPackage || isPackage) && !folders.some((name) => isPackage && HOLDS_PACKAGES.test(name));
      // Django's manage.py may lie in a folder of any name.
      const isChoosy = inPackage && !files.includes('pyproject.toml');
      for (const name of depth < MAX_DEPTH ? folders : []) {
        if ((isChoosy && !MAY_HOLD_MANIFEST.test(name)) || isBesideTheProduct(name) || tree.isIgnored(prefix + name))
          continue;
        if (queue.length < MAX_FOLDERS) queue.push({ dir: prefix + name, depth: depth + 1, inPackage });
        else if (depth < 2) tree.problems.set(dir, `folders past the first ${MAX_FOLDERS} were not searched`);
      }
    }
    return found;
  });
}

export function filesNamed(tree: Tree, name: RegExp): string[] {
  const candidates = surveyedFiles(tree).filter((path) => name.test(path.slice(path.lastIndexOf('/') + 1)));
  return candidates.filter((path) => !path.includes('/') || !tree.isIgnored(path));
}

export function foldersWith(tree: Tree, name: RegExp): string[] {
  return [...new Set(filesNamed(tree, name).map(folderOf))];
}

/** Whether the folder is named like a project's web site or demo. It is the product only where nothing else is. */
export function isShowcase(dir: string): boolean {
  return SITE.test(dir) || DEMO.test(dir);
}
