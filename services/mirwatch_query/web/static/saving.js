const PNG_SCALE = 3;

// A saved figure has light colours and no links, which would lead nowhere outside the page.
export async function saveFigure(figure, format) {
  const svg = figure.querySelector("svg").cloneNode(true);
  for (const link of svg.querySelectorAll("a")) link.removeAttribute("href");
  const drawing = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "png" ? await rasterized(drawing) : drawing);
  const download = `${figure.dataset.name}.${format}`;
  Object.assign(document.createElement("a"), { href, download }).click();
}

async function rasterized(drawing) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(drawing) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
