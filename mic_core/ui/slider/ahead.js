// Passes a batch of frames to the sliders, and shows the texts of the frame that they choose. chart.js draws its charts.

let listening = false;

// Streamlit's own text is never edited. A copy stands before it, and hides it, until the page has been drawn anew.
function showTexts({ detail: frame }) {
  if (!frame) return document.querySelectorAll(".text-ahead").forEach(copy => copy.remove());
  for (const [key, texts] of Object.entries(frame.texts)) {
    const place = document.querySelector(`.st-key-${key}`);
    if (!place?.firstElementChild) continue;
    if (!place.querySelector(".text-ahead")) {
      place.prepend(place.firstElementChild.cloneNode(true));
      place.firstElementChild.classList.add("text-ahead");
    }
    place.firstElementChild.querySelectorAll("h2, p, td").forEach((element, i) => {
      if (element.textContent !== texts[i]) element.textContent = texts[i];
    });
  }
}

export default function ({ data }) {
  if (!listening) addEventListener("frame-chosen", showTexts);
  listening = true;
  dispatchEvent(new CustomEvent("frames-arrived", { detail: data }));
}
