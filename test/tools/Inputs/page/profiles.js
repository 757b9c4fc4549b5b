// Made-up profiles, whose every figure is known.

const MS = 1e6;

/**
 * A profile from its call paths, with each range's figures worked out.
 * @param {[path: string[], count: number, selfMs: number][]} paths Each after its parent.
 * @param {object} [more] Other keys of the profile.
 */
function profileOf(paths, more = {}) {
  const labels = [...new Set(paths.map(([path]) => path.at(-1)))];
  const keys = paths.map(([path]) => path.join("\n"));
  /** @param {(path: string[]) => boolean} isWanted @param {1 | 2} figure */
  const sum = (isWanted, figure) =>
    paths.reduce((total, each) => total + (isWanted(each[0]) ? each[figure] : 0), 0);
  const tree = paths.map(([path, count, selfMs]) => ({
    range: labels.indexOf(path.at(-1)), count, self_ns: selfMs * MS,
    parent: path.length > 1 ? keys.indexOf(path.slice(0, -1).join("\n")) : null}));
  const ranges = labels.map(label => {
    const count = sum(path => path.at(-1) === label, 1);
    const total_ns = sum(path => path.includes(label), 2) * MS;
    const each = Math.round(total_ns / count);
    return {label, file: "app.c", line: 1, count, timed_count: count, total_ns, sum_ns: total_ns,
            self_ns: sum(path => path.at(-1) === label, 2) * MS, mean_ns: each, min_ns: each,
            max_ns: each, median_ns: each, p95_ns: each, p99_ns: each, histogram: [[each, count]]};
  });
  return {format: "prof", version: 1, command: "./app", moment: "exit",
          duration_ns: sum(() => true, 2) * MS, ranges, tree, ...more};
}

/** @template T @param {number} length @param {(index: number) => T} make */
const times = (length, make) => Array.from({length}, (_, index) => make(index));

/** `alloc` has 13 callers, and `speck` is far less than a pixel wide. */
const server = () => profileOf([
  [["main"], 1, 10],
  [["main", "serve"], 5, 100],
  [["main", "serve", "read_json"], 842182, 300],
  [["main", "serve", "read_json", "skip"], 7, 100],
  [["main", "serve", "write_json"], 20, 200],
  [["main", "speck"], 1, 0.001],
  ...times(13, i => [[["main", `task${i}`], 1, 10], [["main", `task${i}`, "alloc"], i + 1, i + 1]])
    .flat()]);

const parser = () => profileOf([
  [["main"], 1, 1],
  [["main", "sum"], 2, 20],
  [["main", "sum", "number"], 3, 30],
  [["main", "sum", "group"], 4, 41],
  [["main", "sum", "group", "sum"], 5, 52],
  [["main", "sum", "group", "sum", "number"], 6, 63],
  [["main", "sum", "group", "sum", "sum"], 9, 0],
  [["main", "sum", "call"], 7, 74],
  [["main", "sum", "call", "sum"], 8, 85],
  [["main", "sum", "call", "number"], 1, 7]]);

/** Three workers did 60 ms of `row`'s 100. */
function parallel() {
  const profile = profileOf([[["solve"], 1, 2], [["solve", "row"], 8, 100]]);
  profile.ranges[0].total_ns = 42 * MS;
  Object.assign(profile.tree[1], {
    worker_ns: 60 * MS,
    across_threads: {count: 4, min_ns: 10 * MS, mean_ns: 25 * MS, max_ns: 40 * MS}});
  return profile;
}

const deep = () =>
  profileOf(times(60, depth => [times(depth + 1, level => `level${level}`), 1, 1]));

/** Half of `read_json`'s calls had no timing, and calls are dear. */
function adaptive() {
  const profile = server();
  profile.ranges[2].untimed_count = 421091;
  profile.overhead = {timed_ps: 900000, inside_ps: 500000, untimed_ps: 300000, run_ns: 1000 * MS};
  return profile;
}

/** `copy` is mostly overhead under `cheap` alone, and has an untimed callee under `dear` alone. */
function mixedCosts() {
  const profile = profileOf([
    [["main"], 1, 1],
    [["main", "cheap"], 1, 1],
    [["main", "cheap", "copy"], 2000, 1],
    [["main", "cheap", "tiny"], 5, 1],
    [["main", "dear"], 1, 0],
    [["main", "dear", "copy"], 1, 500],
    [["main", "dear", "copy", "tiny"], 10, 10]], {overhead: adaptive().overhead});
  profile.ranges[3].untimed_count = 5;
  return profile;
}

/** 1,000 items were counted outside ranges. */
function counted() {
  const profile = profileOf([[["matmul"], 1, 500]], {counters: {flops: 2e9, items: 1010}});
  const counters = {flops: 2e9, items: 10};
  Object.assign(profile.ranges[0], {counters, self_counters: counters});
  profile.tree[0].counters = counters;
  return profile;
}

function threaded() {
  /** @param {number} id @param {number} ms */
  const thread = (id, ms) => ({
    id, name: `worker-${id}`, earlier_threads: 0,
    ranges: [{range: 0, count: 1, total_ns: ms * MS, mean_ns: ms * MS, min_ns: ms * MS,
              max_ns: ms * MS}]});
  return profileOf([[["work"], 2, 40]], {threads: [thread(11, 10), thread(12, 30)]});
}

/** 2,000 kernels with names that differ only at the end, some lost records, and a span. */
function gpu() {
  const work = {kernels: 3000, device_ns: 80 * MS, copied_bytes: 0, launching_ns: 9 * MS,
                idle_ns: 20 * MS};
  const kernels = times(2000, i => ({
    name: `void cutlass::Kernel<cutlass::gemm::GemmUniversal<cutlass::half_t, cutlass::layout::` +
          `RowMajor, cutlass::arch::Sm80, cutlass::gemm::GemmShape<128, ${i}>>>(Params)`,
    count: 1, timed_count: 1, total_ns: 1000 * (i + 1), min_ns: 1000 * (i + 1),
    max_ns: 1000 * (i + 1)}));
  const profile = profileOf([[["step"], 10, 100], [["request"], 1, 5]],
                            {work, gpu: {traced: true, lost_records: 7, kernels}});
  profile.ranges[0].work = profile.tree[0].work = work;
  profile.tree[0].launched = [{name: "gemm<half>", count: 3000, total_ns: 78 * MS},
                              {name: "copy to host, pinned", count: 2, total_ns: 2 * MS, bytes: 5e7}];
  Object.assign(profile.ranges[1], {work: null, self_ns: 0});
  profile.tree.pop();
  return profile;
}

/** One rank of 512. Rank 300 is the slow one. @param {number} rank */
const oneRank = rank => profileOf([[["compute"], 1, rank === 300 ? 520 : 10]],
                                  {rank, world_size: 512, peers: true, pid: 1000 + rank, host: "a"});

/** 21 long names, which differ in two or three places. */
function templates() {
  const padded = ["int", "long", "unsigned long"].flatMap(number =>
    ["appender", "back_insert_iterator<string>"].flatMap(output => ["false", "true"].map(flag =>
      `fmt::v9::detail::write_padded<fmt::v9::align::right, char, fmt::v9::${output}, ` +
      `fmt::v9::format_specs<char>, ${number}, fmt::v9::detail::digit_grouping<char>, ${flag}>`)));
  const lambdas = ["big_decimal_fp", "dragonbox::decimal_fp<double>", "dragonbox::decimal_fp<float>"]
    .flatMap(type => [2376, 2400, 2426].map(line =>
      `fmt::detail::do_write_float<fmt::appender, fmt::detail::${type}, char>::lambda@${line}`));
  return profileOf([...padded, ...lambdas].map(name => [[name], 1, 10]));
}

module.exports = {adaptive, counted, deep, gpu, mixedCosts, oneRank, parallel, parser, server,
                  templates, threaded, times};
