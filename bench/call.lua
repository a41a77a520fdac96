-- Posts one body again and again, and counts each reply that is not a 200 with the expected text.
local threads = {}
function setup(thread) table.insert(threads, thread) end

function init(args)
  wrk.method, wrk.body, expected, wrong = "POST", args[1], args[2], 0
end

function response(status, headers, body)
  if status ~= 200 or not body:find(expected, 1, true) then wrong = wrong + 1 end
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"perSecond":%f,"p99Ms":%f,"calls":%d,"wrong":%d}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000, summary.requests,
    threads[1]:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout))
end
