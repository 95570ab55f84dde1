// In the source panel, another figure, table or page of rows opens in place. Without this, each is a page of its own.
let latest = null;

document.addEventListener("click", async (event) => {
  const link = event.target.closest("#source .behind a:not([data-file])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  latest = link;
  const html = await fetch(link.href).then((response) => response.text(), () => "");
  if (latest !== link || !link.isConnected) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const [fresh, view] = [page.querySelector(".behind"), link.closest(".shown")];
  const hasNews = page.querySelector("main > .notice") && !document.querySelector("#source > .notice");
  if (!fresh || hasNews) return location.assign(link.href); // the whole page says what is wrong
  const isPaging = link.closest(".pager");
  view.replaceChildren(fresh);
  view.focus({ preventScroll: true });
  view.scrollTop += isPaging ? fresh.querySelector("h3").getBoundingClientRect().top - view.getBoundingClientRect().top - 16 : -view.scrollTop;
});
