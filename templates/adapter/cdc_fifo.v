// An asynchronous (CDC) FIFO of 2**BITS entries. Reset both clock domains together.
module <{ style.prefix }>_cdc_fifo #(
  parameter WIDTH = 1,
  parameter BITS = 2
) (
  input  wire             in_clk_i,
  input  wire             in_<{ style.reset }>,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] data_i,
  input  wire             out_clk_i,
  input  wire             out_<{ style.reset }>,
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] data_o
);

  // The FIFO is full when the Gray-coded pointers differ in exactly their two highest bits.
  localparam [BITS:0] LAP = {(BITS + 1){1'b1}} << (BITS - 1);

  reg [WIDTH-1:0] entries_q [0:(1 << BITS)-1];

  wire [BITS-1:0] write_index, read_index;
  wire [BITS:0] written, read, written_as_seen, read_as_seen;
  wire push = valid_i & ready_o;

  assign ready_o = (written ^ read_as_seen) != LAP;
  assign valid_o = read != written_as_seen;
  assign data_o = entries_q[read_index];

  always @(posedge in_clk_i) begin
    if (push) entries_q[write_index] <= data_i;
  end

  <{ style.prefix }>_gray_pointer #(.BITS(BITS)) writer (
    .clk_i(in_clk_i), .<{ style.reset }>(in_<{ style.reset }>), .step_i(push),
    .index_o(write_index), .gray_o(written), .other_i(read), .other_o(read_as_seen)
  );

  <{ style.prefix }>_gray_pointer #(.BITS(BITS)) reader (
    .clk_i(out_clk_i), .<{ style.reset }>(out_<{ style.reset }>), .step_i(valid_o & ready_i),
    .index_o(read_index), .gray_o(read), .other_i(written), .other_o(written_as_seen)
  );

endmodule
