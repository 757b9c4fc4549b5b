// About 50 ms of work for Duktape, in a few of its functions. gate.py sets PLANTED before this.
function amount(name, usual) { return name === PLANTED || PLANTED === "all" ? 1.2 * usual : usual; }

var seed = 1, words = [], result = 0;
for (var i = 0; i < 2400; i++) words.push((seed = seed * 16807 % 2147483647).toString(36));

var written = words.slice(0, amount("stringify", 2000));
var read = JSON.stringify(words.slice(0, amount("parse", 2000)));
var source = new Array(amount("compile", 100) + 1).join("a = a * (b + 1) - b / a;");
var tested = words.slice(0, amount("match", 200));

for (var round = 0; round < 40; round++) {
  result += JSON.stringify(written).length + JSON.parse(read).length;
  result += new Function("a", "b", source).length;
  for (i = 0; i < tested.length; i++) result += /^[a-m].*[0-9]$/.test(tested[i]);
  result += words.slice(0, 50).sort().length;
}
result;
