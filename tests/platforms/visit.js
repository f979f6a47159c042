// Appended to the Mandelbrot page: uses it as a visitor would, and reports after each action which
// pixels of a grid are black.
ready.then(async () => {
  const box = canvas.getBoundingClientRect();
  const at = (x, y) => ({
    clientX: box.left + x * box.width / canvas.width,
    clientY: box.top + y * box.height / canvas.height,
  });
  const actions = [
    () => {},
    () => canvas.dispatchEvent(new MouseEvent("click", at(660, 120))),
    () => canvas.dispatchEvent(new WheelEvent("wheel", {...at(480, 360), deltaY: -100})),
    () => canvas.dispatchEvent(new MouseEvent("click", {...at(480, 360), shiftKey: true})),
    () => document.querySelector("button").click(),
  ];
  const pictures = [];
  for (const act of actions) {
    act();
    await new Promise((resolve) => setTimeout(resolve, 1));
    const rgba = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    let picture = "";
    for (let row = 10; row < canvas.height; row += 20) {
      for (let column = 10; column < canvas.width; column += 20) {
        const i = 4 * (row * canvas.width + column);
        picture += rgba[i] + rgba[i + 1] + rgba[i + 2] === 0 ? "#" : ".";
      }
    }
    pictures.push(picture);
  }
  document.title = pictures.join(" ");
});
