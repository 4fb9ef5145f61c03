// What every view needs: elements, calls to the server, and keys.

export const $ = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");

// Children that are strings become text nodes. Nothing on this page is ever parsed as markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export async function call(path, body) {
  const headers = {
    "X-Token": localStorage.token ?? "",
    "X-Reviewer": encodeURIComponent(localStorage.reviewer ?? ""),
  };
  const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
  let response, result;
  try {
    response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(60_000), ...request });
    result = await response.json();
  } catch {
    throw new Error("The server did not answer. Your work on this page is still here: try again in a moment.");
  }
  if (!response.ok) throw Object.assign(new Error(result.error), { status: response.status });
  return result;
}

// One action at a time, so that a key pressed twice never lands on a pair that was not yet seen.
export function act(action) {
  if (document.body.ariaBusy !== "true") running = run(action);
}

export let running;

async function run(action) {
  document.body.ariaBusy = "true";
  $("problem").hidden = true;
  try {
    await action();
  } catch (error) {
    $("problem").textContent = error.message;
    $("problem").hidden = false;
  } finally {
    document.body.ariaBusy = "false";
  }
}

// A key's name that holds on any layout: French keyboards shift their digits, and Amharic ones have no Latin letters.
export function keyOf(event) {
  const digit = event.code.match(/^Digit(\d)$/)?.[1];
  const letter = /^[ -~]+$/.test(event.key) ? null : event.code.match(/^Key(.)$/)?.[1];
  return (digit ?? letter ?? event.key).toLowerCase();
}

// Press the button that `buttons` gives for a key, if it is on show.
export function press(buttons, event) {
  const button = $(buttons[keyOf(event)]);
  const isOwnKey = event.key === "Enter" && event.target.matches("button, a");
  if (!button?.offsetParent || isOwnKey) return;
  event.preventDefault();
  if (!event.repeat) button.click();
}
