// Shows the panel that the URL's fragment names. A panel's `open` runs once, and may return a function that brings
// it up to date: that is called when the panel is shown, and then every few seconds while it is in sight.

import * as cluster from "./cluster.js";
import { reported } from "./dom.js";
import * as keywords from "./keywords.js";
import * as requests from "./requests.js";
import * as timeline from "./timeline.js";

const REFRESH_MILLIS = 3000;
const panels = new Map(Object.entries({ requests, keywords, timeline, cluster }));
const opened = new Map();
let visit = 0;

async function show() {
  const thisVisit = ++visit;
  const name = panels.has(location.hash.slice(1)) ? location.hash.slice(1) : "requests";
  if (!opened.has(name)) opened.set(name, panels.get(name).open(document.getElementById(name)));
  const refresh = await opened.get(name);
  if (visit !== thisVisit) return;
  document.querySelector("#problem").hidden = true;
  for (const panel of document.querySelectorAll("main")) panel.hidden = panel.id !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  for (let justShown = true; refresh && visit === thisVisit; justShown = false) {
    if (justShown || !document.hidden) await reported(refresh)(justShown);
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLIS));
  }
}

window.onhashchange = show;
show();
