// Read upsizer, downsizer and burst splitter. It reassembles the read data, which must return in
// order. An error in any part of a beat fails that beat. A part with no byte selected by Wishbone's
// SEL (gaps_i marks unselected bytes) is skipped, since reads can have side effects.
module <{ style.prefix }>_read_converter #(
  parameter ID = 1,
  parameter IN_SIZE = 3,  // a bus has 2**SIZE bytes
  parameter OUT_SIZE = 2,
  parameter BURSTS = 1,   // len_i may be above 0
  parameter SINGLE = 0,   // len_o must be 0
  parameter GAPS = 0,     // gaps_i may be above 0
  parameter DEPTH = 4     // bursts in flight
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
  input  wire [(1 << IN_SIZE)-1:0]  gaps_i,
  output wire                       valid_o,
  input  wire                       ready_i,
  output wire [11:0]                addr_o,
  output wire [7:0]                 len_o,
  output wire [2:0]                 size_o,
  output wire [1:0]                 burst_o,
  output wire [(1 << OUT_SIZE)-1:0] gaps_o,
  input  wire                       response_valid_i,
  output wire                       response_ready_o,
  input  wire [1:0]                 response_resp_i,
  input  wire [(8 << OUT_SIZE)-1:0] response_data_i,
  output wire                       response_valid_o,
  input  wire                       response_ready_i,
  output wire [ID-1:0]              response_id_o,
  output wire [1:0]                 response_resp_o,
  output wire [(8 << IN_SIZE)-1:0]  response_data_o,
  output wire                       response_last_o
);

  localparam IN_BYTES = 1 << IN_SIZE, OUT_BYTES = 1 << OUT_SIZE;
  localparam IN_BITS = 8 * IN_BYTES, OUT_BITS = 8 * OUT_BYTES;
  localparam SKIPS = GAPS != 0 && SINGLE != 0;

  reg [1:0] resp_q;

  wire has_room, begins_burst, ends_burst, is_waiting, ends_beat, was_skipped;
  wire [IN_BYTES-1:0] asked_gaps;
  wire [11:0] asked_addr, response_addr;
  wire [7:0] asked_len, unused_len;
  wire [2:0] asked_size, unused_size;
  wire [1:0] asked_burst, unused_burst;
  wire [3:0] unused_marks;
  wire unused = &{response_addr, asked_gaps};
  wire skips = SKIPS && IN_SIZE > OUT_SIZE && &gaps_o;
  wire may_send = valid_i & (has_room | ~begins_burst);
  wire sent = may_send & (skips | ready_i);
  wire has_part = is_waiting & (was_skipped | response_valid_i);
  wire may_go_on = ~ends_beat | response_ready_i;
  wire received = has_part & may_go_on;

  assign valid_o = may_send & ~skips;
  assign ready_o = sent & ends_burst;
  assign response_ready_o = is_waiting & ~was_skipped & may_go_on;
  assign response_valid_o = has_part & ends_beat;
  assign response_resp_o = was_skipped ? resp_q : resp_q | response_resp_i;

  <{ style.prefix }>_burst_walker #(
    .IN_SIZE(IN_SIZE), .OUT_SIZE(OUT_SIZE), .BURSTS(BURSTS), .SINGLE(SINGLE), .BY_PIECE(1)
  ) asking (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>), .step_i(sent),
    .addr_i(addr_i), .len_i(len_i), .size_i(size_i), .burst_i(burst_i),
    .addr_o(addr_o), .len_o(len_o), .size_o(size_o), .burst_o(burst_o),
    .begins_burst_o(begins_burst), .ends_beat_o(unused_marks[0]),
    .ends_piece_o(unused_marks[1]), .ends_burst_o(ends_burst)
  );

  <{ style.prefix }>_fifo #(.WIDTH(ID + 25 + IN_BYTES), .DEPTH(DEPTH)) bursts (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(sent & begins_burst), .ready_o(has_room),
    .data_i({id_i, addr_i, len_i, size_i, burst_i, gaps_i}),
    .valid_o(is_waiting), .ready_i(received & response_last_o),
    .data_o({response_id_o, asked_addr, asked_len, asked_size, asked_burst, asked_gaps})
  );

  <{ style.prefix }>_burst_walker #(
    .IN_SIZE(IN_SIZE), .OUT_SIZE(OUT_SIZE), .BURSTS(BURSTS), .SINGLE(1), .BY_PIECE(0)
  ) responding (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>), .step_i(received),
    .addr_i(asked_addr), .len_i(asked_len), .size_i(asked_size), .burst_i(asked_burst),
    .addr_o(response_addr), .len_o(unused_len), .size_o(unused_size), .burst_o(unused_burst),
    .begins_burst_o(unused_marks[2]), .ends_beat_o(ends_beat),
    .ends_piece_o(unused_marks[3]), .ends_burst_o(response_last_o)
  );

  genvar k;
  generate
    if (IN_SIZE > OUT_SIZE) begin : narrower
      wire [IN_SIZE-OUT_SIZE-1:0] lane = addr_o[IN_SIZE-1:OUT_SIZE];
      wire [IN_SIZE-OUT_SIZE-1:0] response_lane = response_addr[IN_SIZE-1:OUT_SIZE];
      wire [OUT_BITS-1:0] part = was_skipped ? {OUT_BITS{1'b0}} : response_data_i;

      assign gaps_o = gaps_i[lane*OUT_BYTES +: OUT_BYTES];
      assign was_skipped = SKIPS && &asked_gaps[response_lane*OUT_BYTES +: OUT_BYTES];
      // The highest lane always ends its beat, so it needs no register.
      assign response_data_o[IN_BITS-1 -: OUT_BITS] = part;
      for (k = 0; k < IN_BITS / OUT_BITS - 1; k = k + 1) begin : lanes
        localparam [IN_SIZE-OUT_SIZE-1:0] LANE = k;

        reg [OUT_BITS-1:0] data_q;
        reg filled_q;

        assign response_data_o[k*OUT_BITS +: OUT_BITS] = filled_q ? data_q : part;

        always @(posedge clk_i) begin
          if (!filled_q) data_q <= part;
        end

        always @(<{ style.edge }>) begin
          if (<{ style.in_reset }>) filled_q <= 1'b0;
          else if (received) filled_q <= !ends_beat && (filled_q || response_lane == LANE);
        end
      end
    end else if (IN_SIZE < OUT_SIZE) begin : wider
      assign gaps_o = {(OUT_BYTES / IN_BYTES){gaps_i}};
      assign was_skipped = 1'b0;
      assign response_data_o =
          response_data_i[response_addr[OUT_SIZE-1:IN_SIZE]*IN_BITS +: IN_BITS];
    end else begin : as_wide
      assign gaps_o = gaps_i;
      assign was_skipped = 1'b0;
      assign response_data_o = response_data_i;
    end
  endgenerate

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) resp_q <= 2'd0;
    else if (received) resp_q <= ends_beat ? 2'd0 : response_resp_o;
  end

endmodule
