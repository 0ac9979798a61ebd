// Lets a request go only when there is room here for all of its response. So responses always leave
// the network, however long their manager stalls.
module <{ style.prefix }>_response_buffer #(
  parameter WIDTH = 1,
  parameter BITS = 4  // it holds 2**BITS beats
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire             last_i,
  input  wire [BITS-1:0]  len_i,  // the beats of the response, less one
  output wire             valid_o,
  input  wire             ready_i,
  input  wire             response_valid_i,
  input  wire [WIDTH-1:0] response_i,
  output wire             response_valid_o,
  input  wire             response_ready_i,
  output wire [WIDTH-1:0] response_o
);

  reg [BITS:0] free_q;

  wire unused_room;
  wire [BITS:0] freed = free_q + {{BITS{1'b0}}, response_valid_o & response_ready_i};

  assign valid_o = valid_i && free_q > {1'b0, len_i};
  assign ready_o = valid_o & ready_i;

  <{ style.prefix }>_fifo #(.WIDTH(WIDTH), .DEPTH(1 << BITS)) responses (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(response_valid_i), .ready_o(unused_room), .data_i(response_i),
    .valid_o(response_valid_o), .ready_i(response_ready_i), .data_o(response_o)
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) free_q <= {1'b1, {BITS{1'b0}}};
    else free_q <= ready_o && last_i ? freed + {1'b1, ~len_i} : freed;
  end

endmodule
