// The response to an unmapped request, or to a write without strobes.
module proof #(`PARAMETERS) (
  input wire clk, valid, mapped, any_empty, last, taken, idle, any_response, far_last, response_taken,
  input wire [ID-1:0] id, far_id, input wire [7:0] len, input wire [1:0] far_resp
);
  wire rst, ready, offered, response_valid, response_last;
  wire [ID-1:0] response_id;
  wire [1:0] response_resp;
  reg is_owed = 0, was_mapped = 0;
  reg [ID-1:0] owed_id = 0;
  reg [7:0] beats_left = 0;
  reset start (clk, rst);

  given #("no other answer comes while an error is owed, as none is in flight") rule (clk);
  wire far_valid = any_response && !is_owed;
  wire empty = EMPTIES && any_empty;
  wire goes_on = mapped && !empty;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .mapped_i(mapped), .last_i(last), .id_i(id),
    .len_i(len), .valid_o(offered), .ready_i(taken), .idle_i(idle), .response_valid_i(far_valid),
    .response_id_i(far_id), .response_resp_i(far_resp), .response_last_i(far_last),
    .response_valid_o(response_valid), .response_ready_i(response_taken), .response_id_o(response_id),
    .response_resp_o(response_resp), .response_last_o(response_last), .empty_i(empty)
  );

  always @(posedge clk) if (!rst) begin
    if (!is_owed) was_mapped <= mapped;
    if (!is_owed) {is_owed, owed_id, beats_left} <= {ready && last && !goes_on, id, BURSTS ? len : 8'd0};
    else if (response_taken) {is_owed, beats_left} <= {beats_left != 0, beats_left - 8'd1};
  end

  wire [ID+3:0] response = {response_valid, response_id, response_resp, response_last};
  holds #("just the mapped requests that are not empty pass, and none while an error is owed")
    passes (clk, rst, offered == (valid && goes_on && !is_owed) && (!goes_on || ready == (offered && taken)));
  holds #("any other request is taken once all earlier ones are answered")
    waits (clk, rst, goes_on || ready == (valid && idle && !is_owed));
  holds #("it is answered with DECERR if unmapped, its ID and as many beats as it asks for")
    refuses (clk, rst, !is_owed || response == {1'b1, owed_id, was_mapped ? 2'd0 : 2'd3, beats_left == 8'd0});
  holds #("other answers pass unchanged")
    relays (clk, rst, is_owed || response == {far_valid, far_id, far_resp, far_last});
  happens #("an error's last beat is taken") ends (clk, rst, is_owed && response_last && response_taken);
endmodule
