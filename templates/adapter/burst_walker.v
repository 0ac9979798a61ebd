// Address generator for width conversion: steps through a burst, which stays in one 4 KiB page.
//
// A burst whose beats fit the output bus passes unchanged. Any other is split into "pieces": INCR
// bursts of full-width beats, which end where the burst wraps and at each 256-beat address
// boundary. Each beat of a FIXED burst is its own piece, and with SINGLE every beat is.
module <{ style.prefix }>_burst_walker #(
  parameter IN_SIZE = 3,   // a bus has 2**SIZE bytes
  parameter OUT_SIZE = 2,
  parameter BURSTS = 1,    // len_i may be above 0
  parameter SINGLE = 0,
  parameter BY_PIECE = 0   // a step is a whole piece, not one beat of it
) (
  input  wire        clk_i,
  input  wire        <{ style.reset }>,
  input  wire [11:0] addr_i,
  input  wire [7:0]  len_i,
  input  wire [2:0]  size_i,
  input  wire [1:0]  burst_i,
  input  wire        step_i,
  output wire [11:0] addr_o,
  output wire [7:0]  len_o,
  output wire [2:0]  size_o,
  output wire [1:0]  burst_o,
  output wire        begins_burst_o,
  output wire        ends_beat_o,
  output wire        ends_piece_o,
  output wire        ends_burst_o
);

  localparam [1:0] FIXED = 2'd0, INCR = 2'd1, WRAP = 2'd2;
  localparam [11:0] IN_MASK = ~(12'hfff << IN_SIZE);
  localparam [11:0] OUT_MASK = ~(12'hfff << OUT_SIZE);
  localparam [11:0] PIECE_MASK = ~(12'hf00 << OUT_SIZE);
  localparam JUMPS = BY_PIECE != 0 && SINGLE == 0;

  reg busy_q;
  reg [11:0] addr_q;
  reg [7:0] left_q;

  // Each mask has the address bits that count within a beat, a step, the burst or a piece.
  wire [11:0] beat_mask = ~(12'hfff << size_i) & IN_MASK;
  wire [11:0] burst_mask = BURSTS == 0 || burst_i == FIXED ? beat_mask
      : burst_i == WRAP ? ({8'd0, len_i[3:0]} << size_i) | beat_mask : 12'hfff;
  wire [11:0] piece_mask = burst_mask & PIECE_MASK;
  wire [11:0] step_mask = JUMPS ? piece_mask : beat_mask & OUT_MASK;
  wire is_cut = |(beat_mask & ~OUT_MASK);

  // Input beats after this one: `left` in the burst, `room` to the boundary, `beats` in this piece.
  wire [2:0] cut_size = IN_SIZE == OUT_SIZE + 1 ? IN_SIZE[2:0] : size_i;
  wire [7:0] left = BURSTS == 0 ? 8'd0 : busy_q ? left_q : len_i;
  wire [11:0] room = (~addr_o & piece_mask) >> cut_size;
  wire [12:0] margin = {1'b0, room} - {5'd0, left};
  wire is_last_piece = !is_cut || !margin[12];
  wire [7:0] beats = is_last_piece ? left : room[7:0];
  wire [11:0] piece_len = (({4'd0, beats} << cut_size) | (~addr_o & beat_mask)) >> OUT_SIZE;
  wire [11:0] next = (addr_o & ~burst_mask) | (((addr_o | step_mask) + 12'd1) & burst_mask);
  wire unused = &{piece_len[11:8], margin[11:0]};

  assign addr_o = busy_q ? addr_q : addr_i;
  assign len_o = SINGLE != 0 ? 8'd0 : is_cut ? piece_len[7:0] : len_i;
  assign size_o = is_cut ? OUT_SIZE[2:0] : size_i;
  assign burst_o = SINGLE != 0 || is_cut ? INCR : burst_i;
  assign begins_burst_o = ~busy_q;
  assign ends_beat_o = &(addr_o | step_mask | ~beat_mask);
  assign ends_piece_o = SINGLE != 0 || JUMPS || (ends_beat_o && beats == 8'd0);
  assign ends_burst_o = JUMPS ? is_last_piece : ends_beat_o && left == 8'd0;

  always @(posedge clk_i) begin
    if (step_i) begin
      addr_q <= burst_i == FIXED && ends_beat_o ? addr_i : next;
      left_q <= JUMPS ? left + ~room[7:0] : left - {7'd0, ends_beat_o};
    end
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) busy_q <= 1'b0;
    else if (step_i) busy_q <= ~ends_burst_o;
  end

endmodule
