// The table of the tags of outstanding requests. The claims are about one arbitrary key.
module proof #(`PARAMETERS) (
  input wire clk, valid, last, taken, any_response, input wire [15:0] any_key, any_place,
  input wire [KEY-1:0] asking, responding, input wire [TAG-1:0] tag, input wire [1:0] far_resp
);
  wire rst, ready, offered, empty, was_waiting;
  wire [15:0] key;
  wire [TAG-1:0] found;
  wire [1:0] resp;
  reg [1:0] error = 0;
  reg is_fresh = 1;
  reset start (clk, rst);
  any_of #(1 << KEY) keys (clk, rst, any_key, key);

  given #("only a request that was passed on is answered") rule (clk);
  wire responded = any_response && (responding != key || !empty), ends = responded && responding == key;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .key_i(asking), .tag_i(tag),
    .valid_o(offered), .ready_i(taken), .responded_i(responded), .response_key_i(responding),
    .resp_i(far_resp), .tag_o(found), .resp_o(resp)
  );

  always @(posedge clk) if (!rst) begin
    if (ends) error <= PIECES && resp[1] && !found[0] ? resp : 0;
    if (ready) is_fresh <= 0;
  end

  in_order #(TAG, DEPTH) tags (clk, rst, any_place, ready && last && asking == key, tag, ends, ends, found, empty);
  past waiting (clk, rst, offered && !taken, was_waiting);
  holds #("a request passes once, and its offer stays") passes (
    clk, rst, ready == (offered && taken) && (valid ? offered || !(was_waiting || is_fresh) : !offered)
  );
  holds #("an error in one piece shows in the later pieces of its burst, and nowhere else")
    errors (clk, rst, !ends || resp == (far_resp | error));
endmodule
