// A round-robin arbiter for two inputs, which grants an output for a whole packet.
//
// It looks ahead at the next cycle's requests, so no cycle is lost. Input 0 wins a tie, unless it
// was just served while input 1 waited. The tie is broken after the registers, which takes one
// level of logic off the path from next_request_i.
module <{ style.prefix }>_pair_arbiter (
  input  wire       clk_i,
  input  wire       <{ style.reset }>,
  input  wire [1:0] next_request_i,  // the requests of the next cycle
  input  wire       done_i,          // the owner's last flit leaves
  output wire [1:0] grant_o          // one-hot: the owner, or zero
);

  // While input 0 is the owner, the top bit is the request of input 1.
  reg [1:0] candidates_q;

  wire second_is_next = candidates_q[1] & (~done_i | candidates_q[0]);
  wire [1:0] may_win = {1'b1, ~second_is_next};

  assign grant_o = {candidates_q[1] & ~candidates_q[0], candidates_q[0]};

<% if style.has_plain_flops %>  // The reset is in the LUTs, as that of the queues is.
  wire clear = <{ style.in_reset }>;

  always @(posedge clk_i)
    candidates_q <= (grant_o & {2{~done_i & ~clear}}) | (next_request_i & {2{~clear}} & may_win);
<%- else %>  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) candidates_q <= 2'b00;
    else candidates_q <= (grant_o & {2{~done_i}}) | (next_request_i & may_win);
  end
<%- endif %>

endmodule
