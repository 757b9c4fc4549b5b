// A bad annotation is an error, and a marked function that cannot be a range gets a warning.
// RUN: %clangxx -std=c++20 %plugin -fblocks -fsyntax-only -Xclang -verify %s

// expected-error@+1 {{unknown annotation 'prof.sync'; the valid ones are prof, prof:LABEL, prof.nosync, prof.nosync:LABEL and prof.skip}}
[[clang::annotate("prof.sync")]] void misspelt() {}
// expected-error@+1 {{unknown annotation 'prof:'}}
[[clang::annotate("prof:")]] void only_declared();
// expected-error@+1 {{unknown annotation 'prof.skip:x'}}
template <class T> [[clang::annotate("prof.skip:x")]] void never_instantiated() {}

// expected-warning@+1 {{'bare' is not profiled: a naked function}}
[[clang::annotate("prof"), gnu::naked]] void bare() { __asm__("ret"); }
// expected-warning@+1 {{'folded' is not profiled: a consteval function}}
[[clang::annotate("prof")]] consteval int folded() { return 1; }

struct Plain {
  // expected-warning@+1 {{'Plain::Plain' is not profiled: a function that is defaulted}}
  [[clang::annotate("prof")]] Plain() = default;
  [[clang::annotate("prof")]] Plain(const Plain &) = delete;
  // expected-error@+1 {{unknown annotation 'prof.typo'}}
  [[clang::annotate("prof.typo")]] void member();
};

// expected-warning@+1 {{this is not profiled: an annotation marks only a function}}
struct [[clang::annotate("prof")]] Whole {};
[[clang::annotate("prof.skip")]] int Skipped;
void misplaced() {
  // expected-warning@+1 {{this is not profiled: an annotation marks only a function}}
  [[clang::annotate("prof")]] auto Lambda = [] {};
  Lambda();
#if __has_extension(blocks)
  // expected-warning@+1 {{this is not profiled: an annotation marks only a function}}
  ^__attribute__((annotate("prof:block"))){}();
#endif
}
