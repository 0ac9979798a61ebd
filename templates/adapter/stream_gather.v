// Stream upsizer: packs beats, lowest first. A packet that ends early is padded with zeros.
module <{ style.prefix }>_stream_gather #(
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
  input  wire [WIDTH-1:0]       data_i,
  output wire                   valid_o,
  input  wire                   ready_i,
  output wire                   last_o,
  output reg  [RATIO*WIDTH-1:0] data_o,
  output wire [FILL-1:0]        fill_o  // the highest unit of data_o that is not padding
);

  localparam BITS = $clog2(RATIO);

  reg [BITS-1:0] part_q;
  reg [RATIO*WIDTH-1:0] held_q;

  wire [31:0] part = {{(32 - BITS){1'b0}}, part_q};
  wire [31:0] fill = part * UNITS + UNITS - 1;
  wire unused = &fill[31:FILL];

  assign valid_o = valid_i && (last_i || part == RATIO - 1);
  assign ready_o = ready_i | ~valid_o;
  assign last_o = last_i;
  assign fill_o = fill[FILL-1:0];

  integer k;
  always @* begin
    for (k = 0; k < RATIO; k = k + 1) begin
      data_o[k*WIDTH +: WIDTH] = k == part ? data_i
          : k < part && k < RATIO - 1 ? held_q[k*WIDTH +: WIDTH] : {WIDTH{1'b0}};
    end
  end

  always @(posedge clk_i) held_q <= data_o;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) part_q <= {BITS{1'b0}};
    else if (valid_i && ready_o) part_q <= valid_o ? {BITS{1'b0}} : part_q + 1'b1;
  end

endmodule
