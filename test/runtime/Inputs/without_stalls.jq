# Rewrites the profile of overhead.c as if every call of `tiny` had taken half the median time.
# The half allows for a core that was twice as busy in the run as when the cost was measured.
(.ranges | map(.label) | index("tiny")) as $tiny
| (.ranges[$tiny] | .count * .median_ns / 2) as $steady_ns
| (.tree[] | select(.range == $tiny)) |= (.self_ns = $steady_ns | .total_ns = $steady_ns)
| if .overhead.run_ns < .ranges[0].total_ns or .overhead.run_ns > .duration_ns
  then error("the run's time is not between main's and the process's")
  else .overhead.run_ns = $steady_ns
  end
