// The response to an unmapped request, or to a write without strobes.
module proof #(`PARAMETERS) (
  input wire clk, any_valid, far_valid, far_last, taken, input wire [ID+9:0] any_request,
  input wire [ID-1:0] far_id, input wire [1:0] far_resp
);
  wire rst, is_awake, valid, ready, mapped, last, offered, response_last;
  wire [ID-1:0] id, response_id;
  wire [7:0] len;
  wire [1:0] response_resp;
  reg is_answered = 0;
  reg [7:0] beats = 0;
  reset start (clk, rst);
  past awake (clk, rst, 1'b1, is_awake);
  given #("no request is offered in the cycle after reset, as it comes from a register") rule (clk);
  sender #(ID + 10) requests (clk, rst, any_valid && is_awake, any_request, valid, ready, {mapped, last, id, len});

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .mapped_i(mapped), .last_i(last), .id_i(id),
    .len_i(len), .response_valid_i(far_valid), .response_id_i(far_id), .response_resp_i(far_resp),
    .response_last_i(far_last), .response_valid_o(offered), .response_ready_i(taken),
    .response_id_o(response_id), .response_resp_o(response_resp), .response_last_o(response_last)
  );

  wire is_owed = valid && last && !is_answered, step = is_owed && !far_valid && taken;
  wire ends = !BURSTS || beats == len;
  always @(posedge clk) if (!rst) begin
    beats <= is_owed ? beats + step : 0;
    is_answered <= step && ends;
  end

  wire [ID+2:0] response = {response_id, response_resp, response_last};
  holds #("a request's last beat is taken once it is answered, and the others at once")
    takes (clk, rst, ready == (valid && (!last || is_answered)));
  holds #("it is answered with DECERR if unmapped, its ID and as many beats as it asks for")
    refuses (clk, rst, far_valid || (offered == is_owed && (!is_owed || response == {id, {2{!mapped}}, ends})));
  holds #("other answers pass unchanged")
    relays (clk, rst, !far_valid || (offered && response == {far_id, far_resp, far_last}));
  happens #("an error's last beat is taken") ended (clk, rst, is_answered && (!BURSTS || len == 2));
endmodule
