// A manager's R channel on a shared bus. It has one read in flight, so its ID stays here. A read
// without a link is unmapped, and gets DECERR in as many beats as it asks for.
module <{ style.prefix }>_bus_read_port #(
  parameter ID = 1,
  parameter DATA = 1,
  parameter BURSTS = 1
) (
  input  wire            clk_i,
  input  wire            <{ style.reset }>,
  input  wire            active_i,
  input  wire            linked_i,
  input  wire [ID-1:0]   id_i,        // in the cycle before active_i
  input  wire [7:0]      len_i,       // likewise
  output wire            answered_o,  // the last beat is offered
  input  wire            push_i,
  output wire            room_o,
  input  wire [DATA-1:0] data_i,
  input  wire [1:0]      resp_i,
  input  wire            last_i,
  output reg             valid_o,
  input  wire            ready_i,
  output reg  [ID-1:0]   id_o,
  output reg  [DATA-1:0] data_o,
  output reg  [1:0]      resp_o,
  output wire            last_o
);

  localparam [1:0] DECERR = 2'd3;

  reg [7:0] left_q;
  reg last_q;

  assign last_o = BURSTS == 0 || last_q;
  assign answered_o = valid_o & last_o;
  assign room_o = !valid_o || (BURSTS != 0 && ready_i);

  always @(posedge clk_i) begin
    if (!active_i) id_o <= id_i;
    if (room_o) begin
      // Adding active_i, and not a constant, lets an FPGA fit the load into the adder's LUTs.
      left_q <= active_i ? left_q + {8{active_i}} : len_i;
      data_o <= linked_i ? data_i : {DATA{1'b0}};
      resp_o <= linked_i ? resp_i : DECERR;
      last_q <= linked_i ? last_i : left_q == 8'd0;
    end
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) valid_o <= 1'b0;
    else valid_o <= (valid_o & ~ready_i) | push_i | (active_i & ~linked_i & ~answered_o);
  end

endmodule
