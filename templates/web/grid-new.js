// Columns that were typed but not sent outlast a reload, and a change of corpus or language.
const box = document.querySelector("#columns");
const key = `columns ${box.form.elements.like.value}`;

box.value = sessionStorage.getItem(key) ?? box.value;
if (box.hasAttribute("aria-invalid")) sessionStorage.setItem(key, box.value);
box.addEventListener("input", () => sessionStorage.setItem(key, box.value));
box.form.addEventListener("submit", () => sessionStorage.removeItem(key));
