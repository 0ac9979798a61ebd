// Stream downsizer: splits each beat, lowest first, and drops the parts that hold only padding.
module <{ style.prefix }>_stream_split #(
  parameter WIDTH = 8,  // of a narrow beat
  parameter RATIO = 2,
  parameter UNITS = 1,  // in a narrow beat
  parameter FILL = 1
) (
  input  wire                   clk_i,
  input  wire                   <{ style.reset }>,
  input  wire                   valid_i,
  output wire                   ready_o,
  input  wire                   last_i,
  input  wire [RATIO*WIDTH-1:0] data_i,
  input  wire [FILL-1:0]        fill_i,  // the highest unit of data_i that is not padding
  output wire                   valid_o,
  input  wire                   ready_i,
  output wire                   last_o,
  output wire [WIDTH-1:0]       data_o
);

  localparam BITS = $clog2(RATIO);

  reg [BITS-1:0] part_q;

  wire is_final = {{(32 - BITS){1'b0}}, part_q} * UNITS + UNITS > {{(32 - FILL){1'b0}}, fill_i};

  assign valid_o = valid_i;
  assign ready_o = valid_i & ready_i & is_final;
  assign last_o = last_i & is_final;
  assign data_o = data_i[part_q*WIDTH +: WIDTH];

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) part_q <= {BITS{1'b0}};
    else if (valid_i && ready_i) part_q <= is_final ? {BITS{1'b0}} : part_q + 1'b1;
  end

endmodule
