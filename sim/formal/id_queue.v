// The FIFO of the tags of outstanding requests.
module proof #(`PARAMETERS) (
  input wire clk, valid, taken, any_response, input wire [15:0] any_place, input wire [TAG-1:0] tag
);
  wire rst, ready, offered, empty, full;
  wire [TAG-1:0] oldest;
  reset start (clk, rst);

  given #("only a request that was passed on is answered") rule (clk);
  wire responded = any_response && !empty;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .tag_i(tag), .valid_o(offered), .ready_i(taken),
    .responded_i(responded), .tag_o(oldest)
  );

  in_order #(TAG, DEPTH) tags (clk, rst, any_place, ready, tag, !empty, responded, oldest, empty, full);
  holds #("a request passes once, and waits only while the record is full")
    passes (clk, rst, offered == (valid && !full) && ready == (offered && taken));
endmodule
