// A button carries its pair's trace page, gzipped and in base64.
document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.trace) return;
  const packed = Uint8Array.from(atob(target.dataset.trace), (character) => character.charCodeAt(0));
  const page = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.querySelector("iframe").srcdoc = await new Response(page).text();
  document.querySelector("dialog").showModal();
});
