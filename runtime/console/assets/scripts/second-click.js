// The second click of a double-click does nothing, whatever has come under the pointer since, on this page or the next.
{
  // A second, and some more for a busy machine.
  const DOUBLE_CLICK_MS = 1300;
  const CONTROLS = "button, [type=submit], [data-submit]:not(select)";
  const KEY = "last-click";

  // The tab's storage carries a time and a place to the next page. A browser may refuse it.
  let last;
  try {
    last = JSON.parse(sessionStorage.getItem(KEY));
  } catch {}
  const remember = (click) => {
    last = click;
    try {
      sessionStorage.setItem(KEY, JSON.stringify(click));
    } catch {}
  };
  const isNear = (event) => Math.hypot(event.clientX - last.x, event.clientY - last.y) <= last.reach;
  const timeOf = (event) => Date.now() - (performance.now() - event.timeStamp);

  let labelled;
  const onClick = (event) => {
    // A key makes a click without a count, and a label passes its own click on to its control.
    const isPassedOn = event.target === labelled;
    labelled = undefined;
    if (event.detail === 0 || isPassedOn) return;
    const control = event.target.closest("label")?.control;
    const acts = Boolean(event.target.closest(CONTROLS) || control?.matches(CONTROLS));
    // Paging quickly through links changes nothing.
    if (last && timeOf(event) - last.time < DOUBLE_CLICK_MS && isNear(event) && (acts || last.acts)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (acts || event.target.closest("a[href]")) {
      if (control !== event.target) labelled = control;
      const reach = event.pointerType === "touch" ? 16 : 4;
      remember({ x: event.clientX, y: event.clientY, time: timeOf(event), reach, acts });
    }
  };

  addEventListener("click", onClick, true);
  // Whoever has moved the mouse, or typed, means the next click.
  addEventListener("pointermove", (event) => last && event.pointerType === "mouse" && !isNear(event) && remember(null));
  addEventListener("input", (event) => last && !event.target.matches(CONTROLS) && remember(null));
}
