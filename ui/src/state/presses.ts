// A press changes what lies under the pointer and has the focus, so its echo would act on something that nobody has seen.

function swallow(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

const isOnButton = ({ target }: Event) => target instanceof Element && target.closest("button:not([data-repeats])");

/** Makes a double click or a held Enter on a button one press. A button with `data-repeats` takes each. */
export function pressOnce() {
  addEventListener("click", (event) => event.detail > 1 && isOnButton(event) && swallow(event), true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && isOnButton(event) && swallow(event),
    true,
  );
}
