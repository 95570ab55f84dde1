// The server renders and escapes all HTML. This script only fetches parts of it and puts them in place.
const POLL_MS = 400;
const panel = document.querySelector("#source");
const offline = document.querySelector("#offline");
const drafts = document.querySelectorAll("textarea[name=question]");
let opener = null;

function addressWith(name, value) {
  const url = new URL(location);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  return url;
}

/** The part's HTML; null if the server is gone or has been restarted, and "" if it has no such part. */
async function fetchPart(url) {
  try {
    const response = await fetch(url);
    offline.hidden = response.status !== 403;
    return response.ok ? await response.text() : offline.hidden ? "" : null;
  } catch {
    offline.hidden = false;
    return null;
  }
}

async function poll(live) {
  for (let shown = null; ; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const html = await fetchPart(live.dataset.poll);
    if (html === null || html === shown) continue;
    const fresh = document.createRange().createContextualFragment(html).firstElementChild;
    if (fresh?.dataset.poll) live.replaceChildren(...fresh.childNodes);
    else if ([...document.querySelectorAll("textarea")].some((box) => box.value)) return live.replaceWith(fresh ?? "");
    else return location.reload();
    shown = html;
  }
}

function showHighlight(number) {
  for (const link of document.querySelectorAll("[data-ref]")) {
    if (link.dataset.ref === number) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
  scrollToMark();
}

/** scrollIntoView would move the report as well. */
function scrollToMark() {
  const view = panel.querySelector(".shown");
  const mark = panel.querySelector("mark, rect")?.getBoundingClientRect();
  if (!mark) return;
  const frame = view.getBoundingClientRect();
  const sideways = mark.left < frame.left || mark.right > frame.right ? mark.left - frame.left - 24 : 0;
  view.scrollBy(sideways, mark.top - frame.top - frame.height / 3);
}

async function openSource(link) {
  opener = link;
  const html = await fetchPart(`${panel.dataset.sources ?? `${location.pathname}/sources`}/${link.dataset.ref}`);
  if (html === null || opener !== link) return;
  if (!html) return location.assign(link.href); // the whole page says what is wrong
  keepingInPlace(link, () => {
    panel.innerHTML = html;
    panel.hidden = false;
  });
  // One entry in the history for however many sources, so that Back closes the panel.
  const address = addressWith("ref", link.dataset.ref);
  if (new URL(location).searchParams.has("ref")) history.replaceState(history.state, "", address);
  else history.pushState({ opened: true }, "", address);
  showHighlight(link.dataset.ref);
  (panel.querySelector(".shown") ?? panel).focus({ preventScroll: true }); // the part that PageDown should scroll
}

function closeSource() {
  if (history.state?.opened) return history.back();
  history.replaceState(null, "", addressWith("ref", null));
  hideSource();
}

function hideSource() {
  keepingInPlace(opener ?? document.body, () => (panel.hidden = true));
  panel.replaceChildren();
  showHighlight(null);
  opener?.focus({ preventScroll: true });
  opener = null;
}

/** Files that are ticked stay listed, whatever is typed. */
async function findFiles(box) {
  const find = box.value;
  const html = await fetchPart(`${box.dataset.files}&${new URLSearchParams({ find })}`);
  if (!html || box.value !== find) return;
  const list = box.parentElement.querySelector(".choices");
  const ticked = [...list.querySelectorAll(":checked")];
  const found = [...document.createRange().createContextualFragment(html).children];
  const isNew = (label) => !ticked.some((each) => each.value === label.querySelector("input")?.value);
  list.replaceChildren(...ticked.map((each) => each.parentElement), ...found.filter(isNew));
}

function draftKey(box) {
  return `${location.pathname} ${box.form.elements.corpus?.value ?? ""}`;
}

function closePicker() {
  document.querySelector(".picker")?.removeAttribute("open");
}

/** The report changes width, and the reader should not lose their place. */
function keepingInPlace(element, change) {
  const top = element.getBoundingClientRect().top;
  change();
  scrollBy(0, element.getBoundingClientRect().top - top);
}

document.addEventListener("click", (event) => {
  if (!event.target.closest(".picker")) closePicker();
  const target = event.target.closest("[data-ref], [data-close], [data-zoom]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.dataset.ref) openSource(target);
  else if ("close" in target.dataset) closeSource();
  else {
    target.setAttribute("aria-pressed", panel.querySelector(".sheet").classList.toggle("zoomed"));
    scrollToMark();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closePicker();
  if (event.key === "Escape" && panel && !panel.hidden) closeSource();
  // In Korean input, Enter first completes a syllable.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key === "Enter" && !event.shiftKey && !composing && event.target.matches("textarea[name=question]")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  if (event.key === "Enter" && event.target.matches("[data-files]")) event.preventDefault();
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-files]")) findFiles(target);
  else if (target.matches("textarea[name=question]")) sessionStorage.setItem(draftKey(target), target.value);
  else if (target.matches(".choices input")) {
    const count = target.closest("details").querySelector("summary .tag");
    count.textContent = target.closest(".choices").querySelectorAll(":checked").length;
    count.hidden = count.textContent === "0";
  }
});

document.addEventListener("submit", (event) => {
  const box = event.target.querySelector("textarea[name=question]");
  if (box?.value.trim()) sessionStorage.removeItem(draftKey(box));
  else if (box) {
    event.preventDefault();
    box.value = "";
    box.reportValidity();
  }
});

document.addEventListener("change", ({ target }) => target.matches("[data-submits]") && target.form.requestSubmit());

addEventListener("popstate", () => {
  const number = new URL(location).searchParams.get("ref");
  const link = [...document.querySelectorAll("[data-ref]")].find((each) => each.dataset.ref === number);
  if (link) openSource(link);
  else if (panel && !panel.hidden) hideSource();
});

// The token is in a cookie by now, and should not be copied along with the address.
history.replaceState(history.state, "", addressWith("token", null));
for (const box of drafts) box.value ||= sessionStorage.getItem(draftKey(box)) ?? "";
document.querySelectorAll("[data-poll]").forEach(poll);
if (panel && !panel.hidden) {
  showHighlight(new URL(location).searchParams.get("ref"));
  panel.querySelector(".shown")?.focus({ preventScroll: true });
}
