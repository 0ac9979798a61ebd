// A first-in first-out queue. ready_o and valid_o come from registers. A deep one can go into
// block RAM.
module <{ style.prefix }>_fifo #(
  parameter WIDTH = 1,
  parameter DEPTH = 2
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] data_i,
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] data_o
);

  localparam BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam LAST = DEPTH - 1;
  localparam [BITS-1:0] TOP = LAST[BITS-1:0];
  localparam WRAPS_EARLY = DEPTH != 1 << BITS;

  reg [WIDTH-1:0] entries_q [0:DEPTH-1];
  reg [BITS-1:0] read_q, write_q;
  reg [BITS-1:0] address_q;  // read_q without a reset, which block RAM cannot take
  reg empty_q, full_q;

  wire push = valid_i & ~full_q;
  wire pop = ready_i & ~empty_q;
  wire [BITS-1:0] next_read = WRAPS_EARLY && (read_q & TOP) == TOP ? {BITS{1'b0}} : read_q + 1'b1;
  wire [BITS-1:0] next_write = WRAPS_EARLY && (write_q & TOP) == TOP ? {BITS{1'b0}} : write_q + 1'b1;

  assign ready_o = ~full_q;
  assign valid_o = ~empty_q;
  assign data_o = entries_q[DEPTH > 16 ? address_q : read_q];

  always @(posedge clk_i) begin
    if (push) entries_q[write_q] <= data_i;
    address_q <= pop ? next_read : read_q;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      read_q <= {BITS{1'b0}};
      write_q <= {BITS{1'b0}};
      empty_q <= 1'b1;
      full_q <= 1'b0;
    end else begin
      if (push) write_q <= next_write;
      if (pop) read_q <= next_read;
      if (push != pop) begin
        empty_q <= pop && next_read == write_q;
        full_q <= push && next_write == read_q;
      end
    end
  end

endmodule
