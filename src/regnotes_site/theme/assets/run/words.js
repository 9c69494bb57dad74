// What only a cell in use says. It is here and not in every page, to keep a first visit light.
const WORDS = {
  run: ["실행", "Run"],
  edit: ["고치기", "Edit"],
  stop: ["중지", "Stop"],
  reset: ["되돌리기", "Reset"],
  editor: ["{} 코드. Ctrl+Enter를 누르면 실행한다.", "{} code. Ctrl+Enter runs it."],
  downloading: ["{} 내려받는 중", "Downloading {}"],
  starting: ["{} 시작하는 중", "Starting {}"],
  running: ["실행 중", "Running"],
  finished: ["실행을 마쳤다", "Finished"],
  erred: ["오류가 났다", "Ended with an error"],
  stopped: ["실행을 멈췄다", "Stopped"],
  failed: ["내려받지 못했다. 다시 눌러 보라.", "The download failed. Try again."],
  crashed: ["실행 도중에 멈춰 버렸다. 메모리가 모자랐을 수 있다.", "It crashed, perhaps for lack of memory."],
  edited: ["코드를 고쳤다. 실행하면 출력이 바뀐다.", "Edited. Run it to renew the output."],
  unsaved: ["고친 코드를 이 브라우저에 저장하지 못했다.", "This browser could not save your edit."],
  outdated: ["전에 고친 뒤로 책의 코드가 바뀌었다.", "The book has changed this cell since you edited it."],
  recover: ["내가 고친 코드 보기", "Show my edit"],
  cut: ["출력이 너무 길어 나머지는 줄였다.", "The rest of the output is left out."],
  silent: ["출력이 없다.", "No output."],
  plot: ["R이 그린 그림 {}", "Plot {} that R drew"],
  follows: ["앞에서 고친 코드도 함께 실행했다.", "Your edits to earlier cells ran first."],
  earlier: ["앞의 코드에서 오류가 났다.", "An earlier cell failed."],
  licence: ["R은 webR로 이 브라우저에서 실행된다. 라이선스(GPL-3)와 소스 코드", "R runs in this browser, by webR. Licence (GPL-3) and source"],
};
const column = document.documentElement.lang === "ko" ? 0 : 1;

export const say = (key, value) => WORDS[key][column].replace("{}", value);
