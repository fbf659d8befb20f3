// Runs one command with nvcc, in the desktop's gridlens, and with the page's compiler, inside this process.

const {spawn} = require("node:child_process");
const {once} = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const checkout = path.join(__dirname, "..", "..");
const desktop = path.join(checkout, "build/bin/gridlens");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gridlens-test-"));
process.on("exit", () => fs.rmSync(scratch, {recursive: true}));

// For a test's options.
const needsDesktop = {skip: !process.env.CI && !fs.existsSync(desktop) && "Run ./run build first: nvcc's results are the answers"};

let loading;

// `start` gets the words, with the report's file, and three descriptors.
async function outcomeOf(side, words, input, start) {
  const [report, ...files] = ["json", "in", "out", "err"].map((name) => path.join(scratch, `${side}.${name}`));
  fs.rmSync(report, {force: true});
  fs.writeFileSync(files[0], input);
  const streams = files.map((file, i) => fs.openSync(file, i === 0 ? "r" : "w"));
  const status = await start(words[0] === "run" ? ["run", "--json", report, ...words.slice(1)] : [...words], streams);
  streams.forEach((stream) => fs.closeSync(stream));
  const [out, err] = files.slice(1).map((file) => fs.readFileSync(file, "utf8"));
  const json = fs.existsSync(report) ? fs.readFileSync(report, "utf8") : words.includes("--json") ? out : "";
  return {status, out, err, report: json ? JSON.parse(json) : undefined};
}

function inPage(words, input = "") {
  return outcomeOf("page", words, input, async (all, streams) => {
    loading ??= import(path.join(process.env.GRIDLENS_WEB_BUILD, "bin/gridlens.mjs")).then((script) => script.loadGridlens());
    const program = await loading;
    streams.forEach((stream, i) => (program.FS.getStream(i).nfd = stream));
    const {exitCode} = process;
    const status = program.callMain(all);
    process.exitCode = exitCode;  // emscripten sets it as if the program were the process
    return status;
  });
}

function onDesktop(words, input = "") {
  const env = {...process.env, PATH: `${checkout}/.env/bin:${process.env.PATH}`, XDG_CACHE_HOME: path.join(checkout, ".env.test-cache")};
  return outcomeOf("desktop", words, input, async (all, stdio) => (await once(spawn(desktop, all, {stdio, env}), "exit"))[0]);
}

// Each finding as "fault race at a.cu:3".
function verdictOf({status, report}) {
  const placeOf = ({places: [first]}) => (first ? ` at ${path.basename(first.file)}:${first.line}` : "");
  return {status, findings: report?.findings.map((each) => `${each.severity} ${each.code}${placeOf(each)}`)};
}

async function runBoth(words, input) {
  const [nvcc, page] = await Promise.all([onDesktop(words, input), inPage(words, input)]);
  return {nvcc, page};
}

function writeSource(name, text) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), {recursive: true});
  fs.writeFileSync(file, text);
  return file;
}

const filesUnder = (folder, ending) =>
  fs.readdirSync(path.join(checkout, folder), {recursive: true}).filter((name) => name.endsWith(ending)).sort().map((name) => path.join(checkout, folder, name));
const jsonLinesOf = (file) => fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

module.exports = {checkout, filesUnder, inPage, jsonLinesOf, needsDesktop, onDesktop, runBoth, scratch, verdictOf, writeSource};
