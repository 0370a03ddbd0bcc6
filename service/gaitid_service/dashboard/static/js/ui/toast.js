import { notice } from "./surfaces.js";

export function toast(text, tone = "good") {
  const element = document.getElementById("toasts").appendChild(notice(tone, text));
  setTimeout(() => element.remove(), tone === "good" ? 4000 : 9000);
}
