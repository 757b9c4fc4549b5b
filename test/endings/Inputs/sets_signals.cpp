// Has no ranges, and sets signal actions from outside any function. See unmarked_code.py.
#include <csignal>

static const auto found_at_start = std::signal(SIGUSR1, SIG_IGN);

struct Ignoring {
  decltype(SIG_DFL) found = std::signal(SIGUSR2, SIG_IGN);
};

bool findsDefaults() { return found_at_start == SIG_DFL && Ignoring().found == SIG_DFL; }
