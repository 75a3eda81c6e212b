// Each link to a replay gets the page that this file carries.
for (const [name, packed] of Object.entries(JSON.parse(document.getElementById("replays").textContent))) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob().then((page) => {
    const alone = new Blob([page, "<style>#back { display: none }</style>"], { type: "text/html;charset=utf-8" });
    const address = URL.createObjectURL(alone);
    for (const link of document.querySelectorAll(`a[href^="./${name}#"]`)) {
      link.href = address + link.hash;
      link.target = "_blank";
    }
  });
}
