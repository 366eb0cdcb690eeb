-- Sends the request in the file args[1]. A run of eight `~` in it becomes a serial number, counted
-- from args[2].
local head, tail, serial

function init(args)
   local file = assert(io.open(args[1], "rb"))
   local text = file:read("*a")
   file:close()
   head, tail = text:match("^(.-)~~~~~~~~(.*)$")
   serial = tonumber(args[2])
   if not head then
      head = text
   end
end

function request()
   if not tail then
      return head
   end
   serial = serial + 1
   return head .. string.format("%08d", serial) .. tail
end

function done(summary)
   local errors = summary.errors
   io.write(string.format("result %d %d %d %d\n", summary.requests, summary.duration,
                          summary.bytes, errors.status + errors.connect + errors.write))
end
