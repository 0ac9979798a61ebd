// Write upsizer, downsizer and burst splitter. The responses to the pieces of a split burst must
// return in order, and are merged into one: an error in any piece fails the burst.
module <{ style.prefix }>_write_converter #(
  parameter ID = 1,
  parameter IN_SIZE = 3,  // a bus has 2**SIZE bytes
  parameter OUT_SIZE = 2,
  parameter BURSTS = 1,   // len_i may be above 0
  parameter SINGLE = 0,   // len_o must be 0
  parameter DEPTH = 4     // pieces in flight
) (
  input  wire                       clk_i,
  input  wire                       <{ style.reset }>,
  input  wire                       valid_i,
  output wire                       ready_o,
  input  wire [ID-1:0]              id_i,
  input  wire [11:0]                addr_i,
  input  wire [7:0]                 len_i,
  input  wire [2:0]                 size_i,
  input  wire [1:0]                 burst_i,
  input  wire [(8 << IN_SIZE)-1:0]  data_i,
  input  wire [(1 << IN_SIZE)-1:0]  strb_i,
  input  wire                       mapped_i,
  output wire                       valid_o,
  input  wire                       ready_i,
  output wire [11:0]                addr_o,
  output wire [7:0]                 len_o,
  output wire [2:0]                 size_o,
  output wire [1:0]                 burst_o,
  output wire [(8 << OUT_SIZE)-1:0] data_o,
  output wire [(1 << OUT_SIZE)-1:0] strb_o,
  output wire                       last_o,
  input  wire                       response_valid_i,
  output wire                       response_ready_o,
  input  wire [1:0]                 response_resp_i,
  output wire                       response_valid_o,
  input  wire                       response_ready_i,
  output wire [ID-1:0]              response_id_o,
  output wire [1:0]                 response_resp_o
);

  localparam IN_BYTES = 1 << IN_SIZE, OUT_BYTES = 1 << OUT_SIZE;

  reg [1:0] resp_q;

  wire has_room, unused_begins, ends_beat, ends_burst, is_waiting, was_last, was_skipped;

  // A beat with all strobes low is skipped, since a subordinate without strobes would write the
  // whole word. An unmapped one is still sent, so that it gets its DECERR.
  wire skips = SINGLE != 0 && ~|strb_o && mapped_i;
  wire step = valid_i & has_room & (skips | ready_i);
  wire has_response = is_waiting & (was_skipped | response_valid_i);
  wire may_go_on = ~was_last | response_ready_i;

  assign valid_o = valid_i & has_room & ~skips;
  assign ready_o = step & ends_beat;
  assign response_ready_o = is_waiting & ~was_skipped & may_go_on;
  assign response_valid_o = has_response & was_last;
  assign response_resp_o = was_skipped ? resp_q : resp_q | response_resp_i;

  generate
    if (IN_SIZE > OUT_SIZE) begin : narrower
      wire [IN_SIZE-OUT_SIZE-1:0] lane = addr_o[IN_SIZE-1:OUT_SIZE];
      assign data_o = data_i[lane*8*OUT_BYTES +: 8*OUT_BYTES];
      assign strb_o = strb_i[lane*OUT_BYTES +: OUT_BYTES];
    end else if (IN_SIZE < OUT_SIZE) begin : wider
      wire [OUT_SIZE-IN_SIZE-1:0] lane = addr_o[OUT_SIZE-1:IN_SIZE];
      assign data_o = {(OUT_BYTES / IN_BYTES){data_i}};
      assign strb_o = {{(OUT_BYTES - IN_BYTES){1'b0}}, strb_i} << lane*IN_BYTES;
    end else begin : as_wide
      assign data_o = data_i;
      assign strb_o = strb_i;
    end
  endgenerate

  <{ style.prefix }>_burst_walker #(
    .IN_SIZE(IN_SIZE), .OUT_SIZE(OUT_SIZE), .BURSTS(BURSTS), .SINGLE(SINGLE), .BY_PIECE(0)
  ) walker (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>), .step_i(step),
    .addr_i(addr_i), .len_i(len_i), .size_i(size_i), .burst_i(burst_i),
    .addr_o(addr_o), .len_o(len_o), .size_o(size_o), .burst_o(burst_o),
    .begins_burst_o(unused_begins), .ends_beat_o(ends_beat),
    .ends_piece_o(last_o), .ends_burst_o(ends_burst)
  );

  <{ style.prefix }>_fifo #(.WIDTH(ID + 2), .DEPTH(DEPTH)) pieces (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(step & last_o), .ready_o(has_room), .data_i({id_i, ends_burst, skips}),
    .valid_o(is_waiting), .ready_i(has_response & may_go_on),
    .data_o({response_id_o, was_last, was_skipped})
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) resp_q <= 2'd0;
    else if (has_response && may_go_on) resp_q <= was_last ? 2'd0 : response_resp_o;
  end

endmodule
