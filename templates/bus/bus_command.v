// The register that takes a command off the bus, and holds it for as long as its link lasts. Each
// of N channels offers it once, when its own claim begins.
module <{ style.prefix }>_bus_command #(
  parameter N = 1,
  parameter COMMAND = 1
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire [N-1:0]       claimed_i,
  input  wire [COMMAND-1:0] command_i,  // in the first cycle of a claim
  output reg  [N-1:0]       valid_o,
  input  wire [N-1:0]       ready_i,
  output reg  [COMMAND-1:0] command_o
);

  reg free_q;

  always @(posedge clk_i) begin
    if (free_q) command_o <= command_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      free_q <= 1'b1;
      valid_o <= {N{1'b0}};
    end else begin
      free_q <= ~|claimed_i;
      valid_o <= (claimed_i & {N{free_q}}) | (valid_o & ~ready_i);
    end
  end

endmodule
