/** Word puts no lists on the clipboard, only paragraphs styled as list items. Make real ones. */

const LEVEL = /mso-list:\s*l\d+\s+level(\d+)/i;
const MARKER = "[style*='mso-list:Ignore' i], [style*='mso-list: Ignore' i]";

export function mendWordLists(html: string): string {
  if (!LEVEL.test(html)) return html;
  // A parsed document is inert: it runs no script and loads nothing.
  const page = new DOMParser().parseFromString(html, "text/html");
  let open: HTMLElement[] = []; // the lists around the last item, outermost first
  for (const paragraph of page.querySelectorAll("p")) {
    const level = Number(LEVEL.exec(paragraph.getAttribute("style") ?? "")?.[1]);
    if (!level) continue;
    const marker = paragraph.querySelector(MARKER);
    const numbered = /^\s*\(?\w+[.)]/.test(marker?.textContent ?? "");
    marker?.remove();
    open = paragraph.previousElementSibling === open[0] ? open.slice(0, level) : [];
    if (open.length < level) {
      const list = page.createElement(numbered ? "ol" : "ul");
      const parentItem = open.at(-1)?.lastElementChild;
      if (parentItem) parentItem.append(list);
      else paragraph.before(list);
      open.push(list);
    }
    open.at(-1)!.appendChild(page.createElement("li")).append(paragraph);
  }
  return page.body.innerHTML;
}
