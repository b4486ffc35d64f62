-- For wrk: asks in turn for each path that a file lists, and ends with a line of JSON.

local requests, turn = {}, 0

function init(args)
  for path in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("GET", path)
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function done(summary, latency)
  local e = summary.errors
  print(string.format(
    '{"per_second": %f, "p95_seconds": %f, "failures": %d}',
    summary.requests / summary.duration * 1e6,
    latency:percentile(95) / 1e6,
    e.connect + e.read + e.write + e.status + e.timeout
  ))
end
