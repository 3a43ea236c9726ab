// All of the page is built here, from nodes and plain strings, so that text never becomes markup.

export function element(tag, properties = {}, ...children) {
  const { style, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.style, style);
  node.append(...children.map((child) => child ?? ""));
  return node;
}

export const heading = (text) => element("h2", {}, text);
export const note = (text) => element("p", { className: "quiet" }, text);
export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
export const percent = (part, whole) => `${whole > 0 ? (100 * part) / whole : 0}%`;

export function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("table", {}, element("thead", {}, row("th", headings)), body);
}

export const track = (...marks) => element("div", { className: "track" }, ...marks);

export function bar(value, greatest) {
  return track(element("div", { className: "bar", style: { width: percent(Math.abs(value), greatest) } }));
}

/** Wraps an action so that its failure shows above the page, until an action succeeds. */
export function reported(action) {
  const problem = document.querySelector("#problem");
  return async (...values) => {
    try {
      await action(...values);
      problem.hidden = true;
    } catch (error) {
      if (error.name !== "AbortError") Object.assign(problem, { textContent: error.message, hidden: false });
    }
  };
}
