// Signing in, and moving between the views.

import * as align from "./align.js";
import { $, act, call, running } from "./common.js";
import * as pairs from "./pairs.js";
import * as progress from "./progress.js";

const views = { pairs, align, progress };
let session, view;

function reveal(name) {
  for (const part of document.querySelectorAll("main > *")) part.hidden = part.id !== name;
  for (const tab of $("tabs").children) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  view = views[name];
}

function askName() {
  reveal("welcome");
  $("tabs").hidden = $("reviewer").hidden = true;
  $("name").focus();
}

async function show() {
  // The token leaves the address bar, so that it is not passed on with a copied address.
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    localStorage.token = token;
    history.replaceState(null, "", location.pathname);
  }
  try {
    session = await call("session");
  } catch (error) {
    if (error.status === 401 || error.status === 400) askName();
    if (error.status === 401) return;
    throw error;
  }
  $("title").textContent = session.title;
  document.title = `Review: ${session.title}`;
  Object.assign($("reviewer"), { textContent: session.reviewer, disabled: session.invited, hidden: false });
  $("tabs").hidden = false;
  reveal(Object.keys(views).find((name) => location.hash === `#${name}`) ?? "pairs");
  await view.show(session);
}

$("welcome").onsubmit = (event) => {
  event.preventDefault();
  localStorage.reviewer = $("name").value;
  act(show);
};
$("reviewer").onclick = askName;
addEventListener("hashchange", () => running.then(() => act(show)));
addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.isComposing) view?.onKey?.(event);
});
act(show);
