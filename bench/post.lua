-- For wrk: posts the JSON file named after "--", and ends with a line of requests a second, p99 in seconds, and errors.
function init(arguments)
    wrk.method = "POST"
    wrk.headers["Content-Type"] = "application/json"
    wrk.body = assert(io.open(arguments[1], "rb")):read("*a")
end

function done(summary, latency)
    local errors = summary.errors
    print(string.format("%f %f %d", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e6,
                        errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
