// Holds a tag for each outstanding request, where responses come in order.
//
// A request with skip_i is not passed on, and gets OKAY in its turn. With PIECES, a tag's lowest bit
// marks the final piece of a write burst, and an earlier piece's error shows in the later ones.
module <{ style.prefix }>_id_queue #(
  parameter TAG = 1,
  parameter DEPTH = 2,
  parameter SKIPS = 0,  // skip_i may be high
  parameter PIECES = 0
) (
  input  wire           clk_i,
  input  wire           <{ style.reset }>,
  input  wire           valid_i,
  output wire           ready_o,
  input  wire           last_i,
  input  wire           skip_i,
  input  wire [TAG-1:0] tag_i,
  output wire           valid_o,
  input  wire           ready_i,
  input  wire           response_valid_i,
  output wire           response_ready_o,
  input  wire           response_last_i,
  input  wire [1:0]     resp_i,
  output wire           response_valid_o,
  input  wire           response_ready_i,
  output wire           skipped_o,
  output wire [TAG-1:0] tag_o,
  output wire [1:0]     resp_o
);

  reg [1:0] error_q;

  wire has_room, is_waiting, was_skipped;
  wire responded = response_valid_o & response_ready_i & (skipped_o | response_last_i);

  assign valid_o = valid_i & has_room & ~skip_i;
  assign ready_o = valid_i & has_room & (skip_i | ready_i);
  assign skipped_o = SKIPS != 0 && is_waiting && was_skipped;
  assign response_valid_o = response_valid_i | skipped_o;
  assign response_ready_o = response_ready_i & is_waiting & ~skipped_o;
  assign resp_o = (skipped_o ? 2'd0 : resp_i) | (PIECES != 0 ? error_q : 2'd0);

  <{ style.prefix }>_fifo #(.WIDTH(TAG + 1), .DEPTH(DEPTH)) tags (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(ready_o & last_i), .ready_o(has_room), .data_i({skip_i, tag_i}),
    .valid_o(is_waiting), .ready_i(responded), .data_o({was_skipped, tag_o})
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) error_q <= 2'd0;
    else if (responded) error_q <= resp_o[1] && !tag_o[0] ? resp_o : 2'd0;
  end

endmodule
