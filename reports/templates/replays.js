// This file shows a page that it carries when its address ends in ?page=NAME, so a reload shows that page again.
const carried = JSON.parse(document.getElementById("replays").textContent);
const wanted = new URLSearchParams(location.search).get("page");

for (const name of Object.keys(carried)) {
  for (const link of document.querySelectorAll(`a[href^="./${name}#"]`)) Object.assign(link, { href: `?page=${name}${link.hash}`, target: "_blank" });
}
if (Object.hasOwn(carried, wanted)) {
  document.body.hidden = true;
  const bytes = Uint8Array.from(atob(carried[wanted]), (letter) => letter.charCodeAt(0));
  const unpacked = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  Promise.all([unpacked, new Promise((loaded) => addEventListener("load", loaded))]).then(([page]) => {
    document.open();
    document.write(page);
    document.close();
    document.getElementById("back")?.setAttribute("href", location.pathname);
  });
}
