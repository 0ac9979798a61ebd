// A round-robin arbiter for two inputs, which grants an output for a whole packet.
//
// It looks ahead at the next cycle's requests, so no cycle is lost. Input 0 wins a tie, unless it
// was just served while input 1 waited. The tie is broken after the registers, which takes one
// level of logic off the path from next_request_i.
module <{ style.prefix }>_pair_arbiter (
  input  wire       clk_i,
  input  wire       <{ style.reset }>,
  input  wire [1:0] request_i,
  input  wire [1:0] next_request_i,  // request_i in the next cycle
  input  wire       done_i,          // the owner's last flit leaves
  output wire [1:0] grant_o          // one-hot: the owner, or zero
);

  reg [1:0] candidates_q;

<% if style.has_plain_flops %>  // While input 0 is the owner, the top candidate is the request of input 1.
  wire unused = &request_i;
  wire second_is_next = candidates_q[1] & (~done_i | candidates_q[0]);
  wire clear = <{ style.in_reset }>;
<%- else %>  wire [1:0] other_waits = {request_i[0], request_i[1]} & {~candidates_q[0], candidates_q[0]};
<%- endif %>

  assign grant_o = {candidates_q[1] & ~candidates_q[0], candidates_q[0]};

<% if style.has_plain_flops %>  always @(posedge clk_i) begin
    candidates_q <= (grant_o & {2{~done_i & ~clear}})
        | (next_request_i & {2{~clear}} & {1'b1, ~second_is_next});
  end
<%- else %>  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) candidates_q <= 2'b00;
    else if (done_i || candidates_q == 2'b00) candidates_q <= next_request_i & ~other_waits;
  end
<%- endif %>

endmodule
