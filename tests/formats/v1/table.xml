<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>sevenths</Name>
    <NumWeights>3</NumWeights>
    <Game size="5">fencemaster</Game>
    <Features>patterns</Features>
  </Parameters>
  <Weights>
    <Weight Index="0" Name="tempo">0.0</Weight>
    <Weight Index="1" Name="enemy_threat">0.125</Weight>
    <Weight Index="2" Name="enemy_double_threat">0.25</Weight>
    <Table Name="around_own" Encoding="float64le-zlib-base64">eJzty6ERwCAURMHfGa1TAjISgUgZGTJHC6g98+bEVu097U/NdKVvetbzR8pxHMdxHMdxHMdxHMdxHMdxHMdxd90HXMElWQ==</Table>
    <Table Name="around_enemy" Encoding="float64le-zlib-base64">eJzty6ERwCAURMHfGa1TAjISgUgZGTJHC6g98+bEVu2N9qeedKYrfdOzns9xHMdxHMdxHMdxHMdxHMdxHMdxd90HplYlaQ==</Table>
    <Table Name="around_empty" Encoding="float64le-zlib-base64">eJzty6ERwCAUBcHfGa1TAjISgUgZGTKPFlB75tRW7Xr7VyN/8pmv/M1PHMdxHMdxHMdxHMdxHMdxHMdxHHfXfTuDJmg=</Table>
    <Table Name="chains" Encoding="float64le-zlib-base64">eJzty6ERACAMALFu1tUZAYlEIBgDQQUrcJc3rxLx1vK+10d91ld9Z3Acx3Ecx3Ecx3Ecx3FfuAPt2xqa</Table>
    <Table Name="links" Encoding="float64le-zlib-base64">eJzty6ERwCAURMHfGa1TAjISgUgZGTJHD4g98+bEVu2N9qeedKYrfdOzns9xHMdxHMdxHMdxHMfd7j6zAhvB</Table>
  </Weights>
</EvaluationWeights>
