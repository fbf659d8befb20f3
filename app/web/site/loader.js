// Loads the site's newest version, or says why the page cannot run, in a script plain enough for the browsers that cannot
// run it. A browser may hold an old copy of this file and of index.html, so they must suit every later version.

var kProblems = {
  file: ["gridlens must come from a web server, and cannot be opened as a file.", "gridlens 必须通过网页服务器访问，不能作为本地文件打开。"],
  graphics: ["gridlens needs WebGL 2, which this browser lacks or has switched off.", "gridlens 需要 WebGL 2，但此浏览器不支持或已将其关闭。"],
  old: ["This browser is too old for gridlens. It needs Chrome 95, Firefox 114, Safari 16.4 or newer.",
        "此浏览器版本太旧，无法运行 gridlens。需要 Chrome 95、Firefox 114、Safari 16.4 或更新的版本。"],
  load: ["gridlens could not be loaded. Check the network, then reload the page.", "无法加载 gridlens。请检查网络，然后刷新页面。"],
  crash: ["gridlens has stopped. Reload the page to go on.", "gridlens 已停止运行。请刷新页面以继续。"]
};

function showProblem(kind, detail) {
  var language = /(?:^#|&)lang=([^&]*)/.exec(location.hash);
  var chinese = /^zh/i.test(language ? language[1] : navigator.language);
  document.querySelector("p").textContent = kProblems[kind][chinese ? 1 : 0] + (detail ? "\n" + detail : "");
  document.querySelector("progress").hidden = true;
  document.querySelector("main").hidden = false;
}

function loadVersion(version) {
  var stamp = "?v=" + encodeURIComponent(version.trim());
  var sheet = document.querySelector("link[rel=stylesheet]");
  var newest = document.head.appendChild(sheet.cloneNode());
  newest.onload = function () { sheet.remove(); };
  newest.href = "page.css" + stamp;
  var script = document.createElement("script");
  script.type = "module";
  script.src = "page.js" + stamp;
  script.onerror = function () { showProblem("load"); };
  document.head.appendChild(script);
}

if (location.protocol === "file:") {
  showProblem("file");
} else if (!document.querySelector("canvas").getContext("webgl2", {alpha: false, depth: false, antialias: false})) {
  showProblem("graphics");
} else if (!window.DecompressionStream || !window.WebAssembly || !WebAssembly.Exception) {
  showProblem("old");
} else {
  fetch("version.txt", {cache: "no-cache"}).then(function (response) {
    if (!response.ok) throw new Error("version.txt: " + response.status);
    return response.text();
  }).then(loadVersion, function (failure) { showProblem("load", failure.message); });
}
