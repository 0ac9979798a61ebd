// Splits a write burst onto the AW and W channels. The address is registered, so the subordinate
// may accept any number of W beats before it accepts AW.
module <{ style.prefix }>_burst_fork #(
  parameter COMMAND = 1
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire               valid_i,
  output wire               ready_o,
  input  wire               last_i,
  input  wire [COMMAND-1:0] command_i,
  output reg                awvalid_o,
  input  wire               awready_i,
  output reg  [COMMAND-1:0] command_o,
  output wire               wvalid_o,
  input  wire               wready_i
);

  reg in_burst_q;

  wire is_free = ~in_burst_q & ~awvalid_o;

  assign wvalid_o = valid_i & (in_burst_q | is_free);
  assign ready_o = wvalid_o & wready_i;

  always @(posedge clk_i) begin
    if (is_free) command_o <= command_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      in_burst_q <= 1'b0;
      awvalid_o <= 1'b0;
    end else begin
      if (wvalid_o) in_burst_q <= ~(wready_i & last_i);
      awvalid_o <= awvalid_o ? ~awready_i : valid_i & is_free;
    end
  end

endmodule
