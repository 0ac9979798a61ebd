// The FIFO of the tags of outstanding requests.
module proof #(`PARAMETERS) (
  input wire clk, valid, last, any_skip, taken, any_response, far_last, response_taken,
  input wire [15:0] any_place, input wire [TAG-1:0] tag, input wire [1:0] far_resp
);
  wire rst, ready, offered, far_ready, answers, skipped, empty, full;
  wire [TAG-1:0] oldest;
  wire [1:0] resp;
  reg [1:0] error = 0;
  reset start (clk, rst);

  given #("only a request that was passed on is answered") rule (clk);
  wire skip = SKIPS && any_skip, far_valid = any_response && !empty;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .skip_i(skip), .tag_i(tag),
    .valid_o(offered), .ready_i(taken), .response_valid_i(far_valid), .response_ready_o(far_ready),
    .response_last_i(far_last), .resp_i(far_resp), .response_valid_o(answers),
    .response_ready_i(response_taken), .skipped_o(skipped), .tag_o(oldest), .resp_o(resp)
  );

  wire ends = answers && response_taken && (skipped || far_last);
  always @(posedge clk) if (!rst && ends) error <= PIECES && resp[1] && !oldest[0] ? resp : 0;

  in_order #(TAG + 1, DEPTH) tags (
    clk, rst, any_place, ready && last, {skip, tag}, !empty, ends, {skipped, oldest}, empty, full
  );
  holds #("a request passes once unless it is skipped, and waits only while the record is full")
    passes (clk, rst, offered == (valid && !full && !skip) && ready == (valid && !full && (skip || taken)));
  holds #("a response passes once, and a skipped request is answered in its turn") relays (
    clk, rst, answers == (far_valid || skipped) && (!far_valid || far_ready == (response_taken && !skipped))
  );
  holds #("an error in one piece shows in the later pieces of its burst, and nowhere else")
    errors (clk, rst, !answers || resp == ((skipped ? 2'd0 : far_resp) | error));
endmodule
