import { readdirSync, readFileSync } from "node:fs";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const DOCS = new URL("../../docs/", import.meta.url);
const IMAGES = new URL("images/", DOCS);
const FIRST_PAGE = "lab.md";

const markdown = new Marked(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type !== "link" || /^(\w+:|#)/.test(token.href)) return;
    // The rest of the repository is not beside the guide, so a link to it becomes plain text.
    if (token.href.startsWith("../")) token.type = "text";
    else token.href = token.href.replace(/\.md(?=#|$)/, ".html");
  },
});

function readPages() {
  const names = readdirSync(DOCS).filter((name) => name.endsWith(".md") && name !== FIRST_PAGE);
  return [FIRST_PAGE, ...names.sort()].map((name) => {
    const html = markdown.parse(readFileSync(new URL(name, DOCS), "utf8"));
    const title = /<h1[^>]*>(.*?)<\/h1>/.exec(html)?.[1].replace(/<[^>]+>/g, "") ?? name;
    return { file: name.replace(/\.md$/, ".html"), title, html };
  });
}

function layOut(page, pages, stylesheet) {
  const links = pages.map(
    ({ file, title }) =>
      `<a href="${file}"${file === page.file ? ' aria-current="page"' : ""}>${title}</a>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title} · Worldfork</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="../${stylesheet}">
<nav aria-label="Pages">
<a class="home" href="../"><img src="../icon.svg" alt="" width="22" height="22">Worldfork</a>
${links.join("\n")}
</nav>
<main>${page.html}</main>
</html>
`;
}

/** A Vite plugin that renders docs/ into guide/. The entry named "guide" is its stylesheet. */
export function guide() {
  return {
    name: "guide",
    enforce: "post",
    generateBundle(_, bundle) {
      const emit = (name, source) =>
        this.emitFile({ type: "asset", fileName: `guide/${name}`, source });
      const stylesheet = Object.keys(bundle).find((file) => /^assets\/guide-.*\.css$/.test(file));
      const pages = readPages();
      for (const page of pages) emit(page.file, layOut(page, pages, stylesheet));
      for (const name of readdirSync(IMAGES)) {
        if (pages.some(({ html }) => html.includes(`images/${name}`)))
          emit(`images/${name}`, readFileSync(new URL(name, IMAGES)));
      }
    },
  };
}
