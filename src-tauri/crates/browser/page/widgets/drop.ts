// Whether a page takes what is dragged over it. A file that nobody takes would be opened in its place.
let lastOver: Event | undefined;

function note(event: Event): void {
  lastOver = event;
}

export function watchDrags(): void {
  lastOver = undefined;
  addEventListener("dragover", note, true);
}

export function isDropAccepted(): boolean {
  return lastOver?.defaultPrevented ?? false;
}
